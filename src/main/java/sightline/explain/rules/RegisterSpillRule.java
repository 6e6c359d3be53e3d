package sightline.explain.rules;

import java.util.Objects;
import java.util.Optional;
import sightline.analysis.kernel.KernelLaunch;
import sightline.model.ProgrammingModel;
import sightline.util.Units;

/** Detects kernels with much local memory for each thread. */
final class RegisterSpillRule implements ProcessRule {
    /** Less than this usually stays in the L1 cache. */
    private static final int MIN_SPILL_BYTES = 128;

    @Override
    public Optional<Finding> evaluateProcess(ProcessRuleContext context) {
        SelectedKernels kernels = new SelectedKernels(context, launch -> launch.spillBytes() >= MIN_SPILL_BYTES);
        if (!CostThreshold.MAJOR.isExceededBy(kernels.getTimeNs(), context.getRecurringTimeNs())) {
            return Optional.empty();
        }
        FindingBuilder builder = kernels.collectOccurrences();
        KernelLaunch launch = kernels.getTopLaunch();
        return Optional.of(
                        builder.buildFinding(
                                "register-spills",
                                "Register spills or local arrays (inferred)",
                                kernels.describeTopKernel(
                                        "with " + Units.formatBytes(launch.spillBytes()) + " of local memory and "
                                                + Objects.requireNonNull(launch.config())
                                                        .registers() + " registers for each thread"),
                                builder.getProgrammingModel() == ProgrammingModel.CUDA
                                        ? "Confirm it with -Xptxas -v. Then relax __launch_bounds__ or -maxrregcount, or keep fewer values in each thread."
                                        : "Confirm it with -gpu=ptxinfo. Then raise -gpu=maxregcount, make private arrays smaller, or split the loop."))
                .filter(finding -> context.exceedsThreshold(finding.costNs()));
    }
}
