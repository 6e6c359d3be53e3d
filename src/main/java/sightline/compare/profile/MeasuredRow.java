package sightline.compare.profile;

import java.util.List;

/** One row of a summary or of a list of costs. */
public record MeasuredRow(String name, List<String> qualifiers, Measurement measurement) {}
