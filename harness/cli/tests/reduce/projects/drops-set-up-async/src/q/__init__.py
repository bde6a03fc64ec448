class Store:
    def __init__(self):
        self.d = {}

    async def put(self, k, v):
        self.d[k] = v

    async def get(self, k):
        return None if k.startswith("_") else self.d.get(k)  # FAULT

    async def size(self):
        return len(self.d)
