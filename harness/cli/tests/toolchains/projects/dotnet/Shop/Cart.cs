namespace Shop;

public class Cart
{
    public int Total { get; private set; }

    public void Add(int price)
    {
        Total += price;
    }

    public void Undo(int price)
    {
        Total -= price;
    }
}
