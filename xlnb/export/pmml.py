"""A PMML 4.4 NaiveBayesModel."""

from itertools import pairwise
from typing import Any

from lxml import etree
from lxml.builder import ElementMaker

import xlnb
from xlnb.cells.values import BLANK_TEXT, text_of
from xlnb.errors import ModelError
from xlnb.export import require_kinds
from xlnb.model.counted import Counted
from xlnb.model.feature import Feature
from xlnb.model.kinds.bins import Bins
from xlnb.model.kinds.category import Category
from xlnb.model.kinds.normal import Normal
from xlnb.model.model import NaiveBayes

_NAMESPACE = "http://www.dmg.org/PMML-4_4"
_E: Any = ElementMaker(namespace=_NAMESPACE, nsmap={None: _NAMESPACE})


def to_pmml(model: NaiveBayes) -> bytes:
    if (
        model.tuning
        or model.settings.threshold
        or model.settings.cost
        or not model.prior.all()
        or not model.features
    ):
        raise ModelError(
            "PMML's NaiveBayesModel cannot express tuned weights, a threshold, costs, a prior of 0 "
            "or a model without columns. Export to sql or formulas."
        )
    require_kinds(model, ("category", "bins", "normal"), "PMML")
    try:
        document = _document(model)
    except ValueError:
        raise ModelError(
            "XML cannot hold a name or value with a control character in it."
        ) from None
    return etree.tostring(document, xml_declaration=True, encoding="UTF-8", pretty_print=True)


def _document(model: NaiveBayes) -> Any:
    classes = [text_of(value) for value in model.classes]
    # Scorers divide a pair count by either the class count or the column's own total. Writing
    # smoothed share × class count makes the two the same, and carries the smoothing across.
    sizes = (model.prior * model.class_counts.sum()).tolist()
    target = _E.DataField(
        *(_E.Value(value=name) for name in classes),
        name=model.label,
        optype="categorical",
        dataType="string",
    )
    shares = [
        _E.OutputField(
            name=f"P({name})",
            optype="continuous",
            dataType="double",
            feature="probability",
            value=name,
        )
        for name in classes
    ]
    derived = [_groups(feature) for feature in model.features if isinstance(feature, Counted)]
    return _E.PMML(
        _E.Header(_E.Application(name="xlnb", version=xlnb.__version__)),
        _E.DataDictionary(*map(_data_field, model.features), target),
        _E.NaiveBayesModel(
            _E.MiningSchema(
                *(_E.MiningField(name=f.name) for f in model.features),
                _E.MiningField(name=model.label, usageType="target"),
            ),
            _E.Output(
                _E.OutputField(
                    name=f"Predicted {model.label}",
                    optype="categorical",
                    dataType="string",
                    feature="predictedValue",
                ),
                *shares,
            ),
            _E.LocalTransformations(*derived),
            _E.BayesInputs(*(_bayes_input(feature, classes, sizes) for feature in model.features)),
            _E.BayesOutput(_counts(classes, sizes), fieldName=model.label),
            functionName="classification",
            threshold="0",
        ),
        version="4.4",
    )


def _is_numeric(feature: Feature) -> bool:
    return not isinstance(feature, Category) or all(
        value is None or isinstance(value, float) for value in feature.values
    )


def _data_field(feature: Feature) -> Any:
    optype = "categorical" if isinstance(feature, Category) else "continuous"
    return _E.DataField(
        name=feature.name, optype=optype, dataType="double" if _is_numeric(feature) else "string"
    )


def _group_names(feature: Counted) -> list[str]:
    return [f"{at}: {text_of(group)}" for at, group in enumerate(feature.groups, 1)]


def _groups(feature: Counted) -> Any:
    """A field that names the row's group. It is missing where the row is left out."""
    names = _group_names(feature)
    blank = {"mapMissingTo": names[-1]} if feature.groups[-1:] == [BLANK_TEXT] else {}
    if isinstance(feature, Bins):
        edges = [None, *map(repr, feature.edges[:-1].tolist()), None]
        margins = [
            {
                side: edge
                for side, edge in zip(("leftMargin", "rightMargin"), pair, strict=True)
                if edge
            }
            for pair in pairwise(edges)
        ]
        bins = [
            _E.DiscretizeBin(
                _E.Interval(closure="openClosed", **ends or {"leftMargin": "-1e308"}), binValue=name
            )
            for name, ends in zip(names, margins, strict=False)
        ]
        expression = _E.Discretize(*bins, field=feature.name, dataType="string", **blank)
    else:
        assert isinstance(feature, Category)
        expression = _matching(feature, names)
    return _E.DerivedField(
        expression, name=f"group({feature.name})", optype="categorical", dataType="string"
    )


def _matching(feature: Category, names: list[str]) -> Any:
    """Text matches whatever its case and outer spaces, as it does in xlnb."""

    def apply(function: str, *arguments: Any) -> Any:
        return _E.Apply(*arguments, function=function)

    def cell() -> Any:
        field = _E.FieldRef(field=feature.name)
        return field if _is_numeric(feature) else apply("lowercase", apply("trimBlanks", field))

    def constant(value: Any) -> Any:
        return _E.Constant(
            text_of(value).lower(), dataType="double" if _is_numeric(feature) else "string"
        )

    def among(pairs: list[tuple[Any, str]]) -> Any:
        # Halving keeps the nesting shallow however many values there are.
        if len(pairs) == 1:
            return apply(
                "if",
                apply("equal", cell(), constant(pairs[0][0])),
                _E.Constant(pairs[0][1], dataType="string"),
            )
        first, second = pairs[: len(pairs) // 2], pairs[len(pairs) // 2 :]
        return apply(
            "if",
            apply("isIn", cell(), *(constant(value) for value, _ in first)),
            among(first),
            among(second),
        )

    known = [
        (value, name)
        for value, name in zip(feature.values, names, strict=True)
        if value is not None
    ]
    if None not in feature.values:
        return among(known) if known else _E.Constant(dataType="string", missing="true")
    blank = _E.Constant(names[feature.values.index(None)], dataType="string")
    return apply(
        "if",
        apply("isMissing", _E.FieldRef(field=feature.name)),
        blank,
        *([among(known)] if known else []),
    )


def _counts(classes: list[str], counts: list[float]) -> Any:
    return _E.TargetValueCounts(
        *(
            _E.TargetValueCount(value=name, count=repr(count))
            for name, count in zip(classes, counts, strict=True)
        )
    )


def _bayes_input(feature: Feature, classes: list[str], sizes: list[float]) -> Any:
    if isinstance(feature, Counted):
        rows = zip(_group_names(feature), (feature.shares * sizes).tolist(), strict=True)
        return _E.BayesInput(
            *(_E.PairCounts(_counts(classes, counts), value=name) for name, counts in rows),
            fieldName=f"group({feature.name})",
        )
    assert isinstance(feature, Normal)
    curves = zip(classes, *(numbers.tolist() for numbers in feature.curves), strict=True)
    stats = (
        _E.TargetValueStat(
            _E.GaussianDistribution(mean=repr(mean), variance=repr(sd * sd)), value=name
        )
        for name, mean, sd in curves
    )
    return _E.BayesInput(_E.TargetValueStats(*stats), fieldName=feature.name)
