"""Inputs for the judge of `ipaddress.IPv4Network`, as source text."""

from hypothesis import strategies as st
from reprise_judge.sources import among, form, whole

IMPORTS = "from ipaddress import IPv4Network"

ADDRESSES = st.one_of(
    among("'0.0.0.0'", "'255.255.255.255'", "'127.0.0.1'", "'10.0.0.0'", "'192.168.1.77'", "'224.0.0.1'"),
    form("'192.0.2.{}'", whole(0, 255)),
    whole(0, 2**32 - 1),
)
PREFIXES = st.one_of(whole(0, 32), whole(23, 32), among("0", "8", "16", "24", "31", "32", "'255.255.255.0'"))
NETWORKS = form("IPv4Network(({}, {}), strict=False)", ADDRESSES, PREFIXES)
RECEIVERS = st.one_of(NETWORKS, form("{}.supernet()", NETWORKS), form("next({}.subnets())", NETWORKS))
RELATIVES = st.one_of(
    among("self", "IPv4Network(str(self))", "self.supernet()", "list(self.subnets())[-1]"),
    form("IPv4Network((self[{}], {}), strict=False)", among("0", "-1"), PREFIXES),
    form(
        "IPv4Network(((int(self[{0}]) + {1}) % 2**32, {2}), strict=False)", among("0", "-1"), among("-1", "1"), PREFIXES
    ),
)
OTHERS = st.one_of(NETWORKS, RELATIVES)
INDICES = st.one_of(
    whole(-9, 9),
    form("{}self.num_addresses + {}", among("", "-"), whole(-2, 2)),
    among("True", "255", "256", "-256", "self.num_addresses // 2", "2**32", "-(2**40)"),
)

CASES = {
    "subnet_of(p0)": [RECEIVERS, OTHERS],
    "overlaps(p0)": [RECEIVERS, OTHERS],
    "compare_networks(p0)": [RECEIVERS, OTHERS],
    "__getitem__(p0)": [RECEIVERS, INDICES],
}
