"""What an analyst would write in place of `xlnb train` and `xlnb predict`."""

import pickle
import sys
from pathlib import Path

import pandas as pd

from benchmarks.peer import MixedNB

job, model_file, source, *target = sys.argv[1:]
frame = (pd.read_excel if source.endswith(".xlsx") else pd.read_csv)(source)
table = frame.iloc[:, :-1]
if job == "train":
    Path(model_file).write_bytes(pickle.dumps(MixedNB(5).fit(table, frame.iloc[:, -1])))
else:
    model = pickle.loads(Path(model_file).read_bytes())
    shares = model.predict_proba(table)
    frame["predicted"] = model.classes_[shares.argmax(axis=1)]
    frame[list(model.classes_)] = shares
    (frame.to_excel if target[0].endswith(".xlsx") else frame.to_csv)(target[0], index=False)
