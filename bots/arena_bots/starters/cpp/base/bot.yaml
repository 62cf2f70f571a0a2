games: [{{game}}]
build: cmake --workflow --preset release
command: ./build/bot
include: [build/bot]
