using System;

// Debian has neither xUnit nor MSTest, so these stand in for their attributes.
class TheoryAttribute : Attribute { }
class TestMethodAttribute : Attribute { }
class TestInitializeAttribute : Attribute { }
class InlineDataAttribute : Attribute
{
    public InlineDataAttribute(params object[] row) { }
}

class OtherFrameworks
{
    readonly Shop.Cart cart = new Shop.Cart();

    [TestInitialize]
    public void Fill()
    {
        cart.Add(1, 1);
    }

    [Theory]
    [InlineData(2, 4)]
    public void Xunit(int price, long count)
    {
        cart.Dispose();
        cart.Add(price, (int)count); // stays
        Check(9); // stays
    }

    [TestMethod]
    public void MsTest()
    {
        cart.Add(2, 4); // stays
        cart.Dispose();
        Check(9); // stays
    }

    void Check(int total)
    {
        if (cart.Total != total)
            throw new Exception("the total is " + cart.Total);
    }
}
