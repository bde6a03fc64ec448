using System;
using System.Collections.Generic;

namespace Shop
{
    /// <summary>It charges for at most three of an item, and accepts items after it is closed.</summary>
    public class Cart : IDisposable
    {
        internal readonly List<string> Notes = new List<string>();

        public int Total { get; private set; }

        public void Add(int price, int count)
        {
            if (price < 0)
                throw new ArgumentException("bad item");
            if (count < 0)
                throw new ArgumentException("bad item");
            Total += price * Math.Min(count, 3);
        }

        public void Dispose()
        {
            Notes.Add("closed");
        }
    }
}
