games: [{{game}}]
build: go run ./make
command: ./bin/bot
# A league gives the bot only these. Add each file or folder that it opens as it plays.
include: [bin/bot]
