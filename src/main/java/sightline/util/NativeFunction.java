package sightline.util;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** A C function that is called rarely, so that its arguments can be boxed. */
public record NativeFunction(MethodHandle handle) {
    @SuppressWarnings("restricted")
    public static NativeFunction linkAddress(MemorySegment address, FunctionDescriptor signature) {
        return new NativeFunction(Linker.nativeLinker().downcallHandle(address, signature));
    }

    public static NativeFunction findInLibc(String name, FunctionDescriptor signature) {
        return linkAddress(Linker.nativeLinker().defaultLookup().findOrThrow(name), signature);
    }

    /** Returns null for {@code void}. */
    public @Nullable Object callFunction(Object... arguments) {
        try {
            return handle.invokeWithArguments(arguments);
        } catch (Throwable failure) {
            throw new IllegalStateException(failure);
        }
    }
}
