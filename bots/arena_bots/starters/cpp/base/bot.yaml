games: [{{game}}]
build: cmake --workflow --preset release
command: ./build/bot
# A league gives the bot only these. Add each file or folder that it opens as it plays.
include: [build/bot]
