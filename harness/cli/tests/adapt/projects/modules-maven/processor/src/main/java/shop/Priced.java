package shop;

public @interface Priced {}
