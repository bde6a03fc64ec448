rootProject.name = "shop"
include("core", "till")
