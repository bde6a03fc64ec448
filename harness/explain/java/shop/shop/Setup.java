package shop;

import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import java.util.logging.Logger;

/** Starts and stops the small web application that the recorded servers run. */
public final class Setup implements ServletContextListener {
    private static final Logger LOG = Logger.getLogger(Setup.class.getName());

    @Override
    public void contextInitialized(ServletContextEvent event) {
        LOG.info("Reading the settings of the shop");
        if ("parallel".equals(event.getServletContext().getInitParameter("warm-up"))) {
            new Thread(Taxes::rate, "warm-up").start();
        }
        LOG.info("Prices are ready, starting at " + Prices.lowest());
    }

    @Override
    public void contextDestroyed(ServletContextEvent event) {
        LOG.info("The shop is closed");
    }
}
