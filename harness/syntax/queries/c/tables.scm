; A loop in C counts, so no row can go.
