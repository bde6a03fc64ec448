using System;
using System.Threading.Tasks;
using NUnit.Framework;

namespace Shop.Tests
{
    [TestFixture]
    public class CartTests
    {
        Cart shared;

        [SetUp]
        public void Fill()
        {
            shared = new Cart();
        }

        [Test]
        public void Total()
        {
            var other = new Cart();
            other.Add(1, 1);
            Assert.AreEqual(1, other.Total);
            shared.Add(5, 1); // stays
            shared.Notes.Add("gift");
            using (var unused = new Cart())
            {
                shared.Add(2, 4); // stays
            }
            Assert.AreEqual(13, shared.Total); // stays
            shared.Add(1, 1);
        }

        [Test]
        public void Frame()
        {
            var price = 1; // stays
            price = -1; // stays
            shared.Dispose();
            shared.Add(price, -1); // stays
        }

        [Test]
        public void MissingError()
        {
            new Cart().Dispose();
            shared.Dispose(); // stays
            Assert.Throws<ObjectDisposedException>(() => // stays
            {
                shared.Add(1, 1); // stays
            });
        }

        [TestFixture]
        public class Inner
        {
            [TestCase(1)]
            [TestCase(5)]
            public async Task Cases(int count)
            {
                var cart = new Cart(); // stays
                await Task.Delay(1);
                Action fill = () => // stays
                {
                    cart.Notes.Clear();
                    cart.Add(1, count); // stays
                };
                fill(); // stays
                Assert.AreEqual(count, cart.Total); // stays
            }
        }
    }
}
