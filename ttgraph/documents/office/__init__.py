"""What Word and PowerPoint files share: the package, its XML, and charts that an author styled."""
