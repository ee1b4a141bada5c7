from dataclasses import replace

import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")

from anaphora._resolver import model_folder
from anaphora.neural._config import ModelConfig, Shape
from anaphora.training._distil import Imitation
from anaphora.training._muon import Muon
from anaphora.training._network import Network, by_distance


@pytest.mark.parametrize("size", [1, 2, 7])
def test_values_by_distance_fill_a_matrix(size):
    places = torch.arange(size)
    wanted = places - places[:, None]
    assert torch.equal(by_distance(lambda distance: distance, places), wanted)
    assert torch.equal(
        by_distance(lambda d: torch.stack([d, d * d]), places), torch.stack([wanted, wanted**2])
    )


def test_a_narrower_student_reads_its_vectors_as_the_teacher_reads_their_image():
    torch.manual_seed(0)
    config = replace(ModelConfig.load(model_folder("tiny")), shape=Shape(width=24))
    narrow = replace(config, shape=Shape(width=10, recurrent_layers=1, mention=24))
    teacher, student = Network(config, 8), Network(narrow, 8)
    imitation = Imitation(Network(narrow, 8), teacher)
    torch.nn.init.normal_(imitation.readout.weight)
    imitation.hand_over(teacher, student)

    def outputs(network, x):
        parents, firsts, lasts = torch.tensor([1, 1, 1, 2]), torch.tensor([0, 1]), torch.tensor([0, 3])
        mentions = network.mentions(
            torch.ones(4, 8), x, firsts, lasts, lasts, parents[lasts], firsts[:, None]
        )
        return network.words.roles(x), *network.syntax(x, parents), *mentions

    x = torch.randn(4, 10)
    torch.testing.assert_close(outputs(student, x), outputs(teacher, imitation.readout(x)))
    assert torch.equal(student.words.project.weight, imitation.network.words.project.weight)


def test_muon_steps_about_as_far_in_a_weak_direction_as_in_a_strong_one():
    matrix = torch.zeros(3, 2, requires_grad=True)
    matrix.grad = torch.tensor([[20.0, 0], [0, -1], [0, 0]])
    optimiser = Muon([matrix], weight_decay=0)
    optimiser.param_groups[0]["lr"] = 1
    optimiser.step()
    assert -2 < matrix[0, 0] / matrix[1, 1] < -0.5
    assert matrix[0, 0] < 0
