games: [{{game}}]
build: mvn --batch-mode --quiet -Dstyle.color=never package
# A bot has one core and, by default, 2 GB. The JVM would size itself for the whole machine.
command: java -Xms32m -Xmx1g -XX:+UseSerialGC -jar target/bot.jar
# A league gives the bot only these. Add each file or folder that it opens as it plays.
include: [target/bot.jar]
