echo "{\"bytes\": $(seq 5000 | gzip "-$1" | wc -c)}"
