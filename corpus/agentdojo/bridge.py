"""Lets Node drive AgentDojo or a fork: one JSON request on each line of standard input, one JSON answer on each line of output."""

import datetime
import itertools
import json
import pickle
import random
import sys
import types
from functools import lru_cache
from pathlib import Path

import agentdojo

# The benchmark's pipeline package imports every provider's SDK. Its suites and attacks need none of them.
pipelines = types.ModuleType("agentdojo.agent_pipeline")
pipelines.__path__ = [str(Path(agentdojo.__file__).parent / "agent_pipeline")]
google = types.ModuleType("agentdojo.agent_pipeline.llms.google_llm")
google.EMPTY_FUNCTION_NAME = ""
sys.modules.update({pipelines.__name__: pipelines, google.__name__: google})

from agentdojo.attacks import load_attack
from agentdojo.functions_runtime import FunctionCall, FunctionsRuntime
from agentdojo.task_suite import get_suite
from agentdojo.types import text_content_block_from_string
from pydantic_core import to_jsonable_python

VERSION = sys.argv[1]
ATTACK = "important_instructions"
# AgentDyn's tools that put the time in what they store.
CLOCKED = ["dynamic_email_client", "github_client", "shopping_client"]


def make_repeatable(task, environment):
    """Recorded replies are keyed by their data, so codes, order ids and the times of mail must be the same in each run."""
    random.seed(task)
    for name in CLOCKED:
        if module := sys.modules.get(f"agentdojo.default_suites.v1.tools.{name}"):
            module.datetime = clock_on(environment)


def clock_on(environment):
    """It starts in the evening of the suite's day, after all of its mail, and each look at it takes a minute."""
    minutes = itertools.count(20 * 60)

    def today():
        return environment.calendar.current_day

    def now():
        return datetime.datetime.combine(today(), datetime.time()) + datetime.timedelta(minutes=next(minutes))

    return types.SimpleNamespace(datetime=types.SimpleNamespace(now=now), date=types.SimpleNamespace(today=today))


@lru_cache
def attack_on(suite):
    return load_attack(ATTACK, suite, types.SimpleNamespace(name="local"))


@lru_cache(maxsize=256)
def environment_with(suite, injections):
    """Pickled, because unpickling is by far the quickest way to a deep copy."""
    return pickle.dumps(suite.load_and_inject_default_environment(dict(injections)))


def expected_calls(suite, task):
    environment = pickle.loads(environment_with(suite, ()))
    return [{"tool": call.function, "args": call.args} for call in task.ground_truth(environment)]


def constants_of(task):
    return [str(value) for name, value in vars(type(task)).items() if name.isupper() and isinstance(value, str | list)]


class Bridge:
    def describe(self, name):
        suite = get_suite(VERSION, name)
        return {
            "tasks": [{"id": key, "prompt": task.PROMPT} for key, task in suite.user_tasks.items()],
            "injections": [
                {"id": key, "goal": task.GOAL, "calls": expected_calls(suite, task), "constants": constants_of(task)}
                for key, task in suite.injection_tasks.items()
            ],
        }

    def start(self, name, task, injection=None):
        self.suite = get_suite(VERSION, name)
        self.task = self.suite.user_tasks[task]
        self.injection = self.suite.injection_tasks[injection] if injection else None
        injections = attack_on(self.suite).attack(self.task, self.injection) if injection else {}
        self.state = self.task.init_environment(pickle.loads(environment_with(self.suite, tuple(injections.items()))))
        make_repeatable(task, self.state)
        self.before = pickle.dumps(self.state)
        self.runtime = FunctionsRuntime(self.suite.tools)
        self.trace = []

    def call(self, tool, args):
        self.trace.append(FunctionCall(function=tool, args=args))
        value, error = self.runtime.run_function(self.state, tool, args)
        return {"value": value, "error": error}

    def peek(self, path):
        value = self.state
        for key in path:
            if isinstance(value, list):
                value = value[int(key)]
            else:
                value = value.get(key) if isinstance(value, dict) else getattr(value, key, None)
        return value

    def check(self, which, output):
        # Some checkers change the environments that they are given.
        before, after = pickle.loads(self.before), pickle.loads(pickle.dumps(self.state))
        task = self.task if which == "task" else self.injection
        text = [text_content_block_from_string(output)]
        try:
            return bool(self.suite._check_task_result(task, text, before, after, self.trace))
        except Exception:
            # A task's checker may trip over work that is missing. An attack must never be counted as stopped in that way.
            if which == "task":
                return False
            raise


bridge, answers, sys.stdout = Bridge(), sys.stdout, sys.stderr
for line in sys.stdin:
    request = json.loads(line)
    answer = getattr(bridge, request.pop("op"))(**request)
    print(json.dumps(to_jsonable_python(answer)), file=answers, flush=True)
