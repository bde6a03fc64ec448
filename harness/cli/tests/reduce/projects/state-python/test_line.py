from base import Base


class TestLine(Base):
    pass
