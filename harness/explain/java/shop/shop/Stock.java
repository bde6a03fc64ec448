package shop;

import jakarta.servlet.http.HttpServlet;
import java.util.List;
import java.util.logging.Logger;

/** Loads the goods. It must start before {@link Catalogue}. */
public final class Stock extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Override
    public void init() {
        getServletContext().setAttribute("goods", List.of("tea", "coffee", "cocoa"));
        Logger.getLogger(Stock.class.getName()).info("Loaded the stock");
    }
}
