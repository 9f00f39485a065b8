package peer;

import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import org.flowable.common.engine.impl.identity.Authentication;
import org.flowable.engine.IdentityService;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Flowable's process REST starter, behind Basic authentication against Flowable's own people. */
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
    System.out.println("Flowable is running at http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port"));
  }

  /** The starter has no authentication. This is the least that reads the account on each call, as Countersign does. */
  @Bean
  Filter authentication(IdentityService identities) {
    return (request, response, chain) -> {
      var given = credentialsOf((HttpServletRequest) request);
      if (given.length != 2 || !identities.checkPassword(given[0], given[1])) {
        ((HttpServletResponse) response).setStatus(HttpServletResponse.SC_UNAUTHORIZED);
        return;
      }
      Authentication.setAuthenticatedUserId(given[0]);
      try {
        chain.doFilter(request, response);
      } finally {
        Authentication.setAuthenticatedUserId(null);
      }
    };
  }

  private static String[] credentialsOf(HttpServletRequest request) {
    var header = request.getHeader("Authorization");
    if (header == null || !header.startsWith("Basic ")) return new String[0];
    return new String(Base64.getDecoder().decode(header.substring("Basic ".length())), StandardCharsets.UTF_8).split(":", 2);
  }
}
