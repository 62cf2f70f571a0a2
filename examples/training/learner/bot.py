import sys

from policy import WEIGHTS_FILE, Policy

from arena_bots import run
from arena_bots.training import decode_action, encode_turn

if not WEIGHTS_FILE.exists():
    sys.exit("The learner has no weights yet: run train.py first.")
policy = Policy.load()


def choose(turn):
    arrays = encode_turn(turn)
    return decode_action(turn, policy.logits(arrays["observation"], arrays["action_mask"]).argmax())


run(choose)
