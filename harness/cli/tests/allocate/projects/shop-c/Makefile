CFLAGS = -O2

check: shop.c test_shop.c
	$(CC) $(CFLAGS) -o $@ $^
