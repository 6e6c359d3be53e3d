package sightline.explain.rules;

import java.util.Optional;

/** A rule that evaluates one process at a time. Its finding with the highest cost represents the run. */
interface ProcessRule {
    Optional<Finding> evaluateProcess(ProcessRuleContext context);
}
