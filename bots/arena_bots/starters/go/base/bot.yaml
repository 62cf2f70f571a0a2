games: [{{game}}]
build: go run ./make
command: ./bin/bot
include: [bin/bot]
