import pytest
from fuzzing import TARGETS
from hypothesis import given, settings, strategies as st

PIECES = st.one_of(
    st.sampled_from([b"", *(bytes([byte]) for byte in b'\t\n ()[]{}|-_=<,;:."#0129\0\xff')]),
    st.binary(max_size=3),
)
EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 4), PIECES), min_size=1, max_size=3)


@pytest.mark.filterwarnings("ignore::anaphora.AnaphoraWarning")
@pytest.mark.parametrize("name", TARGETS)
@settings(max_examples=40)
@given(choice=st.integers(0, 11), edits=EDITS)
def test_a_damaged_sample_gives_a_sound_result_or_a_clear_error(name, choice, edits):
    target, seeds = TARGETS[name]
    data = seeds[choice % len(seeds)]
    for share, cut, piece in edits:
        at = int(share * len(data))
        data = data[:at] + piece + data[at + cut :]
    target(data)
