# The recorded logs, as in a checkout, and a log of the reader's.
ln -s "$REPOSITORY/subjects" subjects
cp subjects/logs/tomcat/passing/01.log server.log
