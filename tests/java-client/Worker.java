import java.io.InputStream;
import java.util.Map;
import org.camunda.bpm.client.ExternalTaskClient;
import org.camunda.bpm.client.interceptor.auth.BasicAuthProvider;
import org.camunda.bpm.client.task.ExternalTask;
import org.camunda.bpm.client.task.ExternalTaskService;
import org.camunda.bpm.engine.variable.VariableMap;
import org.camunda.bpm.engine.variable.Variables;
import org.camunda.bpm.engine.variable.value.FileValue;

/** Works on the topics of run.mjs, which judges it by what the requests then hold. */
public class Worker {
  public static void main(String[] args) {
    ExternalTaskClient client = ExternalTaskClient.create()
        .baseUrl(System.getenv("ENGINE_REST"))
        .addInterceptor(new BasicAuthProvider("admin", System.getenv("PASSWORD")))
        .asyncResponseTimeout(10_000)
        .disableBackoffStrategy()
        .build();
    for (String vehicle : new String[] {"bike", "van", "truck"}) {
      client.subscribe("dispatch." + vehicle).handler((task, service) -> {
        Long parcels = task.getVariable("parcels");
        service.complete(task, Map.of("sent", parcels + " by " + vehicle));
      }).open();
    }
    client.subscribe("copy").handler(Worker::copy).open();
    client.subscribe("payout").handler(Worker::pay).open();
  }

  /** Sends each variable back as the Java object that the client made of it, so the client chooses its type. */
  static void copy(ExternalTask task, ExternalTaskService service) {
    VariableMap copies = Variables.createVariables();
    task.getAllVariables().forEach((name, value) -> {
      if (value instanceof InputStream content) {
        FileValue file = task.getVariableTyped(name);
        copies.put(name + "Copy", Variables.fileValue(file.getFilename()).file(content).create());
      } else {
        copies.put(name + "Copy", value);
      }
    });
    service.complete(task, copies);
  }

  /** Gives the task up, then fails it, then throws a BPMN error. */
  static void pay(ExternalTask task, ExternalTaskService service) {
    if (task.getVariable("seen") == null) {
      service.setVariables(task, Map.of("seen", true));
      service.unlock(task);
    } else if (task.getRetries() == null) {
      service.handleFailure(task, "Bank is down", "at Bank.pay", 1, 0);
    } else {
      service.extendLock(task, 60_000);
      service.handleBpmnError(task, "no-funds", task.getErrorMessage());
    }
  }
}
