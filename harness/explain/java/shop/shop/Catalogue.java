package shop;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.logging.Logger;

/** Serves the goods that were in stock when it started. */
public final class Catalogue extends HttpServlet {
    private static final long serialVersionUID = 1;
    private static final Logger LOG = Logger.getLogger(Catalogue.class.getName());
    private String page;

    @Override
    public void init() {
        page = String.valueOf(getServletContext().getAttribute("goods"));
        LOG.info("Built the catalogue");
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        LOG.info("Request from customer " + request.getParameter("customer"));
        if (request.getParameter("search") != null) {
            LOG.info("Searching for " + request.getParameter("search"));
        }
        response.getWriter().print(page);
        LOG.info("Sent the page");
    }
}
