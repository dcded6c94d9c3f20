"""Writes the simulated study of docs/study.md beside this file: python make_study.py

Forty artificial users do three tasks with each of two strategies. The truth: `guided` shortens sessions, more for the
inexperienced, and raises trust; it changes neither ease nor completion; and the second block is 20% shorter.
"""

import csv
import math
import random
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

AGREEMENT = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
EASE = ["1 - Very hard", "2", "3", "4", "5 - Very easy"]
TASKS = {"travel": 0.8, "sport": 1.0, "studio": 1.25, "family": 0.9, "night": 1.15, "budget": 0.95}
Row = dict[str, object]

rng = random.Random(2005)


@dataclass
class Person:
    name: str
    experience: int
    pace: float
    mood: float
    clock: datetime


def answer(choices: list[str], level: float) -> str:
    return choices[min(max(round(2 + level + rng.gauss(0, 0.55)), 0), 4)]


def play(person: Person, strategy: str, position: int, task: str) -> list[Row]:
    gain = 0.58 + 0.05 * person.experience if strategy == "guided" else 1
    practice = 0.8 if position > 3 else 1
    length = 2 + round(person.pace * TASKS[task] * gain * practice * rng.gammavariate(9, 1.1))
    ending = "accept" if rng.random() < 0.92 else "abandon"
    rows: list[Row] = []
    for cycle in range(1, length + 1):
        is_interrupted = rng.random() < 0.002
        person.clock += timedelta(seconds=round(2400 if is_interrupted else rng.lognormvariate(2.2, 0.4)))
        feedback = "compound" if rng.random() < (0.45 if strategy == "guided" else 0.25) else "unit"
        rows.append(
            {
                "session": f"{person.name}-{position}",
                "user": person.name,
                "strategy": strategy,
                "position": position,
                "target": task,
                "cycle": cycle,
                "time": f"{person.clock:%Y-%m-%dT%H:%M:%S}Z",
                "action": ending if cycle == length else feedback,
                "simulated": "true",
            }
        )
    return rows


def questionnaire(person: Person, strategy: str) -> Row:
    trust = person.mood + rng.gauss(0, 0.4) + (0.6 if strategy == "guided" else 0)
    return {
        "user": person.name,
        "strategy": strategy,
        "reliable": answer(AGREEMENT, trust),
        "understood": answer(AGREEMENT, trust),
        "doubted": answer(AGREEMENT, -trust),
        "ease": "99" if rng.random() < 0.05 else answer(EASE, 0.5 + person.mood / 2),
    }


def write(name: str, rows: list[Row]) -> None:
    with Path(__file__).with_name(name).open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


log: list[Row] = []
answers: list[Row] = []
people: list[Row] = []
for number in range(40):
    start = datetime(2026, 3, 2 + number % 5, 9 + number // 5)
    person = Person(f"p{number + 1:02}", rng.randint(1, 7), math.exp(rng.gauss(0, 0.2)), rng.gauss(0, 0.7), start)
    attention = "failed" if number in (6, 22) else "passed"
    device = rng.choice(["laptop", "phone"])
    people.append({"user": person.name, "experience": person.experience, "device": device, "attention": attention})
    tasks = rng.sample(list(TASKS), 6)
    for block, strategy in enumerate(["plain", "guided"] if number % 10 < 7 else ["guided", "plain"]):
        for position in range(3 * block + 1, 3 * block + 4):
            log += play(person, strategy, position, tasks[position - 1])
        answers.append(questionnaire(person, strategy))

write("log.csv", log)
write("questionnaire.csv", answers)
write("people.csv", people)
