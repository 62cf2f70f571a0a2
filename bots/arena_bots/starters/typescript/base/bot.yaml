games: [{{game}}]
build: npm run --silent build
command: node --enable-source-maps dist/bot.js
include: [dist]
