"""The base of all typed configuration. Checking a config imports no torch."""

from collections.abc import Iterator
from pkgutil import resolve_name
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from bench.errors import did_you_mean

Kind = Literal["image", "mask", "clip", "joints"]
"""What a task asks: the class of an image, of a clip or of a joint sequence, or the mask of an image."""

OWN_SCHEMAS = (
    "bench.augment.clutter.Clutter",
    "bench.augment.dmaug.DMAug",
    "bench.augment.light.Light",
    "bench.augment.policy.Unchanged",
    "bench.data.enrolment.Enrolment",
    "bench.data.folder.Folder",
    "bench.data.folder.Table",
    "bench.data.sets.guinevere.Guinevere",
    "bench.data.sets.hackerearth.HackerEarthDance",
    "bench.data.sets.hgr1.Hgr1",
    "bench.data.sets.kokul.KokulMudras",
    "bench.data.preprocess.Centred",
    "bench.data.preprocess.Localise",
    "bench.data.protocols.Shuffled",
    "bench.data.protocols.Strict",
    "bench.data.protocols.TestOnly",
    "bench.data.rendered.Rendered",
    "bench.data.sets.signs.SignDigits",
    "bench.data.sets.signs.SignGestures",
    "bench.matching.matchers.Centroid",
    "bench.matching.matchers.Dtw",
    "bench.matching.matchers.FramesVote",
    "bench.matching.matchers.Nearest",
    "bench.matching.reductions.Discriminant",
    "bench.matching.reductions.Pca",
    "bench.matching.reductions.Standardise",
    "bench.methods.classifiers.LogisticRegression",
    "bench.methods.classifiers.Neighbours",
    "bench.methods.classifiers.RandomForest",
    "bench.methods.classifiers.XGBoost",
)
SCHEMAS = {
    **{target: target for target in OWN_SCHEMAS},
    "bench.methods.blend.Blend": "bench.methods.settings.BlendSettings",
    "bench.methods.clips.ClipClassifier": "bench.methods.settings.ClipSettings",
    "bench.methods.clips.ClipVote": "bench.methods.settings.ClipSettings",
    "bench.methods.elsewhere.External": "bench.methods.settings.ExternalSettings",
    "bench.methods.elsewhere.Fitted": "bench.methods.settings.FittedSettings",
    "bench.methods.extractors.Learnt": "bench.methods.settings.NetworkSettings",
    "bench.methods.extractors.Pixels": "bench.methods.settings.PixelSettings",
    "bench.methods.extractors.Pretrained": "bench.methods.settings.PretrainedSettings",
    "bench.methods.features.FeatureMethod": "bench.methods.settings.FeatureSettings",
    "bench.methods.flow_features.Headings": "bench.methods.settings.FlowSettings",
    "bench.methods.frame_networks.Embedded": "bench.methods.settings.EmbeddedSettings",
    "bench.methods.frame_networks.FrameClassifier": "bench.methods.settings.NetworkSettings",
    "bench.methods.joint_features.JointFeatures": "bench.methods.settings.JointFeatureSettings",
    "bench.methods.network.NetworkMethod": "bench.methods.settings.NetworkSettings",
    "bench.methods.segmentation.Segmenter": "bench.methods.settings.SegmenterSettings",
    "bench.methods.segmentation.Threshold": "bench.settings.Settings",
    "bench.methods.sequences.SequenceMethod": "bench.methods.settings.SequenceSettings",
    "bench.networks.backbone.Backbone": "bench.networks.settings.BackboneSettings",
    "bench.networks.cnn.Cnn": "bench.networks.settings.CnnSettings",
    "bench.networks.cnn1d.Cnn1d": "bench.networks.settings.Cnn1dSettings",
    "bench.networks.cnn_lstm.CnnLstm": "bench.networks.settings.CnnLstmSettings",
    "bench.networks.gamnet.GamNet": "bench.networks.settings.GamNetSettings",
    "bench.networks.layer_outputs.LayerOutputs": "bench.methods.settings.EmbeddedSettings",
    "bench.networks.segmenter.EncoderDecoder": "bench.networks.settings.EncoderDecoderSettings",
    "bench.networks.token_unet.TokenUnet": "bench.networks.settings.TokenUnetSettings",
}
"""Each `_target_` of ours, with the class that checks its settings. A stored model may name only these."""


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, serialize_by_alias=True)

    @model_validator(mode="before")
    @classmethod
    def _name_the_nearest_key(cls, values: Any) -> Any:
        if isinstance(values, dict) and cls.model_config["extra"] == "forbid":
            valid = [field.alias or name for name, field in cls.model_fields.items()]
            for key in values:
                if key not in valid:
                    raise ValueError(f"There is no key '{key}'. {did_you_mean(str(key), valid)}")
        return values

    def smallest_image(self) -> int:
        """The least `image_size` that what these settings describe can work with."""
        return 1


class Component(Settings):
    """A class to build, and its keyword arguments as further keys."""

    model_config = ConfigDict(extra="allow")

    target: str = Field(alias="_target_", pattern=r"^\w+(\.\w+)+$")

    @model_validator(mode="after")
    def _check_arguments(self) -> Self:
        if parsed := self.parsed():
            # Storing the parsed values gives `1` and `1.0` one identity.
            self.arguments.update(parsed.model_dump(mode="json"))
        elif self.target.startswith("bench."):
            raise ValueError(f"There is no _target_ '{self.target}'. {did_you_mean(self.target, SCHEMAS)}")
        return self

    @property
    def arguments(self) -> dict[str, Any]:
        assert self.model_extra is not None
        return self.model_extra

    def smallest_image(self) -> int:
        return parsed.smallest_image() if (parsed := self.parsed()) else 1

    def parsed(self) -> Settings | None:
        """The arguments, if the target is one of ours."""
        if self.target not in SCHEMAS:
            return None
        schema: type[Settings] = resolve_name(SCHEMAS[self.target])
        return schema.model_validate(self.arguments)

    def build(self, *leading: object) -> Any:
        # Hydra is slow to import, and a report does not need it.
        from hydra.utils import get_class

        return get_class(self.target)(*leading, **self.arguments)


class NamedComponent(Component):
    """An option of a config group."""

    name: str


def targets_in(value: object) -> Iterator[str]:
    """Every `_target_` in nested plain data."""
    if isinstance(value, dict):
        if "_target_" in value:
            yield str(value["_target_"])
        value = list(value.values())
    if isinstance(value, list):
        for child in value:
            yield from targets_in(child)
