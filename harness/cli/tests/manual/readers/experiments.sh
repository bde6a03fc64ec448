# The reader's tool.
cat >compress.sh <<'END'
#!/bin/sh
echo "{\"bytes\": $(seq "$2" $(($2 + 5000)) | gzip "-$1" | wc -c)}"
END
chmod +x compress.sh
