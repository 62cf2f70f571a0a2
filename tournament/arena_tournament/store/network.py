"""Tells whether a folder is on a network file system, where SQLite's log and locks may fail."""

from pathlib import Path

import psutil

_NETWORK_KINDS = {
    *("nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "afs", "webdav", "davfs", "9p"),
    *("ceph", "ceph-fuse", "glusterfs", "lustre", "gpfs", "beegfs", "juicefs", "vboxsf"),
    *("sshfs", "rclone", "s3fs", "gcsfuse", "blobfuse", "blobfuse2", "mountpoint-s3"),
}


def network_warning(folder: Path) -> str | None:
    """Returns the warning for a folder on such a file system, or None."""
    try:
        kinds = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    except OSError:
        return None
    real = folder.resolve()
    kind = next((kinds[path] for path in (real, *real.parents) if path in kinds), "")
    if kind.removeprefix("fuse.") not in _NETWORK_KINDS:
        return None
    return (
        f"warning: {folder} is on a network file system ({kind}), where results can be damaged, "
        "above all if another machine opens them during the run. Give --out a folder on a local "
        "disk, and copy it afterwards."
    )
