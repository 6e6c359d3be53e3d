package sightline.compare.profile;

import java.util.List;
import sightline.analysis.time.SpanDefinition;
import sightline.model.Api;

/**
 * What the metrics of a profile are measured over.
 *
 * @param scope as the options of the command line
 * @param isPerStep whether they are means per step, or per range under an NVTX scope
 * @param apis as {@link ProfilePlan#apis}
 */
public record Basis(List<String> scope, boolean isPerStep, boolean hasTimeRange, SpanDefinition span, List<Api> apis) {}
