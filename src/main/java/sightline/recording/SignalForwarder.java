package sightline.recording;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sightline.util.NativeFunction;

/**
 * While it is open, the signals that would end the JVM go to a child process instead. {@code sun.misc.Signal} is the
 * JDK's only API for that, and is called by reflection because the compiler's warning about it cannot be suppressed.
 */
final class SignalForwarder implements AutoCloseable {
    private static final List<String> SIGNAL_NAMES = List.of("INT", "TERM", "HUP", "USR1");

    private final Map<Object, Object> previousHandlers = new HashMap<>();
    private final Method setHandler;

    SignalForwarder(Process child) throws ReflectiveOperationException {
        Class<?> signalType = Class.forName("sun.misc.Signal");
        Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
        setHandler = signalType.getMethod("handle", signalType, handlerType);
        NativeFunction kill = NativeFunction.findInLibc(
                "kill", FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT, ValueLayout.JAVA_INT));
        for (String name : SIGNAL_NAMES) {
            Object signal = signalType.getConstructor(String.class).newInstance(name);
            Object number = signalType.getMethod("getNumber").invoke(signal);
            Object handler = Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {handlerType},
                    (_, _, _) -> kill.callFunction((int) child.pid(), number));
            previousHandlers.put(signal, setHandler.invoke(null, signal, handler));
        }
    }

    @Override
    public void close() throws ReflectiveOperationException {
        for (Map.Entry<Object, Object> previous : previousHandlers.entrySet()) {
            setHandler.invoke(null, previous.getKey(), previous.getValue());
        }
    }
}
