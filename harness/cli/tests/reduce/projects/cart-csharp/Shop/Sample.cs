// No test needs this, and it does not compile.
class Sample : Missing.Library.Base { }
