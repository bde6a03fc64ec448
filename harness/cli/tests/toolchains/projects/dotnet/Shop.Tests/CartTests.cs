namespace Shop.Tests;

public class CartTests
{
    [Test]
    public void Adds()
    {
        var cart = new Cart();
        cart.Add(1);
        Assert.Equal(1, cart.Total);
    }

    [Test]
    public void Undoes()
    {
        var cart = new Cart();
        cart.Undo(2);
        Assert.Equal(-2, cart.Total);
    }

    [Test]
    public void Total()
    {
        var other = new Cart();
        var cart = new Cart(); // stays
        cart.Add(9); // stays
        Assert.Equal(3, cart.Total); // stays
        other.Add(1);
    }

    [Test]
    public void TotalOfNothing()
    {
        Assert.Equal(1, new Cart().Total);
    }
}
