"""Starting, confining and ending the processes of bots."""
