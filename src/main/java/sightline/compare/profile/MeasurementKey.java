package sightline.compare.profile;

import java.util.List;

/** Identifies a row within one run. {@code qualifiers} distinguish rows with the same name. */
public record MeasurementKey(String name, List<String> qualifiers) {}
