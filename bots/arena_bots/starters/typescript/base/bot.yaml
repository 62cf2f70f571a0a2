games: [{{game}}]
build: npm run --silent build
command: node --enable-source-maps dist/bot.js
# A league gives the bot only these. Add each file or folder that it opens as it plays.
include: [dist]
