package sightline.model;

/** How a program is written for the GPU. Directives take precedence, since their programs also run library kernels. */
public enum ProgrammingModel {
    OPENACC,
    OPENMP,
    /** Kernels that are named as those of OpenACC, with managed memory and no OpenACC events. It can be untraced OpenACC too. */
    DO_CONCURRENT,
    CUDA;

    static ProgrammingModel detectModel(ProcessEvents events) {
        if (!events.getOpenAcc().isEmpty()) {
            return OPENACC;
        }
        // The runtimes of directives launch through the driver API, and CUDA C++ through the runtime API.
        boolean usesDriverLaunchesOnly = hasCall(events, "cuLaunchKernel") && !hasCall(events, "cudaLaunch");
        return events.getGpuWork().getDescriptors().stream()
                .filter(GpuOp.Kernel.class::isInstance)
                .map(EventDescriptor::name)
                .distinct()
                .filter(name -> usesDriverLaunchesOnly || !KernelOrigin.isAmbiguous(name))
                .flatMap(name -> KernelOrigin.parseKernelName(name).stream())
                .findFirst()
                .map(origin ->
                        origin.openMp() ? OPENMP : hasCall(events, "cuMemAllocManaged") ? DO_CONCURRENT : OPENACC)
                .orElse(CUDA);
    }

    private static boolean hasCall(ProcessEvents events, String namePrefix) {
        return events.getCudaCalls().getDescriptors().stream()
                .anyMatch(call -> call.name().startsWith(namePrefix));
    }

    /** Returns the text that is for this model. */
    public String selectText(String openAcc, String openMp, String doConcurrent, String cuda) {
        return switch (this) {
            case OPENACC -> openAcc;
            case OPENMP -> openMp;
            case DO_CONCURRENT -> doConcurrent;
            case CUDA -> cuda;
        };
    }

    /** Returns the words that follow "launch kernels" in advice to launch them without waiting. */
    public String formatAsyncClause() {
        return selectText(" with async", " with nowait", " inside acc kernels async", "");
    }
}
