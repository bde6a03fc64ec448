package reprise.equiv;

/**
 * Straight-line code. A step is its op, the count of its operands, and the operands. An operand
 * from zero up is a slot (the inputs, then each step's value); one below zero is a constant.
 */
record Program(int steps, int[] code, int result) { }
