package till;

public class TillTest extends shop.Base {}
