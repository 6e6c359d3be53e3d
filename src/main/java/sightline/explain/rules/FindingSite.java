package sightline.explain.rules;

import java.util.Optional;
import sightline.model.GpuOp;
import sightline.model.OpenAccSite;
import sightline.model.ProgrammingModel;
import sightline.model.TracedProcess;

/**
 * The location of a finding, as precise as the trace allows.
 *
 * @param name a source line, or else a kernel or NVTX range; empty if there is none
 */
record FindingSite(String name, Optional<OpenAccSite> directive, ProgrammingModel model) {
    private static final int MAX_NAME_LENGTH = 60;

    static FindingSite fromDirective(OpenAccSite directive) {
        return new FindingSite(directive.formatLocation(), Optional.of(directive), ProgrammingModel.OPENACC);
    }

    static FindingSite fromKernel(TracedProcess process, GpuOp kernel) {
        return process.findKernelOrigin(kernel)
                .map(origin -> new FindingSite(
                        origin.function() + " line " + origin.line(),
                        Optional.empty(),
                        origin.openMp() ? ProgrammingModel.OPENMP : process.getProgrammingModel()))
                .orElseGet(() -> fromName(process.getKernelNames().formatName(kernel.name()), ProgrammingModel.CUDA));
    }

    static FindingSite fromName(String name, ProgrammingModel model) {
        return new FindingSite(
                name.length() > MAX_NAME_LENGTH ? name.substring(0, MAX_NAME_LENGTH) + "…" : name,
                Optional.empty(),
                model);
    }
}
