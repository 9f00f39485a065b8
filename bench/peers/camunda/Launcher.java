package peer;

import org.camunda.bpm.engine.IdentityService;
import org.camunda.bpm.engine.rest.security.auth.ProcessEngineAuthenticationFilter;
import org.camunda.bpm.engine.rest.security.auth.impl.HttpBasicAuthenticationProvider;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;

/** Camunda's REST starter, behind Camunda's own Basic authentication. */
@SpringBootApplication
public class Launcher {
  public static void main(String[] args) {
    var context = SpringApplication.run(Launcher.class, args);
    var identities = context.getBean(IdentityService.class);
    for (var id : System.getenv("PEOPLE").split(",")) {
      var user = identities.newUser(id);
      user.setPassword(System.getenv("PASSWORD"));
      identities.saveUser(user);
    }
    System.out.println("Camunda is running at http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port"));
  }

  @Bean
  FilterRegistrationBean<ProcessEngineAuthenticationFilter> authentication() {
    var registration = new FilterRegistrationBean<>(new ProcessEngineAuthenticationFilter());
    registration.addInitParameter(
        ProcessEngineAuthenticationFilter.AUTHENTICATION_PROVIDER_PARAM, HttpBasicAuthenticationProvider.class.getName());
    registration.addUrlPatterns("/engine-rest/*");
    return registration;
  }
}
