"""Inputs for the judge of `semver.Version`, as source text."""

from hypothesis import strategies as st
from reprise_judge.sources import among, form, whole

IMPORTS = "from semver import Version"

PARTS = st.one_of(whole(0, 2), whole(0, 12), among("0", "99", "2024", "10**20"))
PRERELEASES = among("None", "None", "'alpha'", "'alpha.1'", "'alpha.beta'", "'rc.2'", "'rc.10'", "'0'", "'x-y'", "7")
BUILDS = among("None", "None", "'build.1'", "'001'", "'sha.5114f85'", "3")
VERSIONS = st.one_of(
    form("Version({}, {}, {})", PARTS, PARTS, PARTS),
    form("Version({}, {}, {}, {}, {})", PARTS, PARTS, PARTS, PRERELEASES, BUILDS),
    form("Version.parse({})", among("'0.0.0'", "'1.0.0-rc.1'", "'1.2.3+b'", "'3.4.5-pre.2+build.4'")),
)
RECEIVERS = st.one_of(VERSIONS, form("{}.bump_{}()", VERSIONS, among("major", "patch", "prerelease", "build")))
RELATIVES = st.one_of(
    among("self", "self.finalize_version()", "self.bump_patch()", "self.bump_prerelease()", "self.bump_build()"),
    form("self.replace(prerelease={})", PRERELEASES),
    form("self.replace({}={})", among("major", "minor", "patch"), PARTS),
)
PEERS = VERSIONS | RELATIVES
OTHERS = st.one_of(PEERS, form("{}({})", among("str", "tuple", "list", "Version.to_dict"), PEERS))

CASES = {
    "bump_minor()": [RECEIVERS],
    "finalize_version()": [RECEIVERS],
    "to_tuple()": [RECEIVERS],
    "compare(p0)": [RECEIVERS, OTHERS],
}
