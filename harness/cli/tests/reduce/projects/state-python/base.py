from line import Line, configure


class Base:
    def test_waits(self) -> None:
        other = Line()
        other.join("Zoe")
        configure("strict")  # stays
        line = Line()
        line.join("Old")
        line = Line()  # stays
        assert line.join("Ada")  # stays
        names = line.names  # stays
        names.append("Bob")  # stays
        assert len(names) == 2
        assert line.serve() == "Ada"  # stays
        assert line.waiting() == 1  # stays
